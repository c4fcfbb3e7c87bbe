# shellcheck shell=sh disable=SC2034
# A database. Its amalgamation is the largest C source in common use.
package=sqlite3
executable=sqlite3
configure() { ./configure --disable-tcl && make sqlite3.c shell.c; }
build() { CPPFLAGS='-DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION' link sqlite3.c shell.c; }
input() {
    cat >script <<'END'
create table orders(id integer primary key, customer, item text, price);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 120000)
    insert into orders select i, i * 7919 % 5003, 'item ' || (i * 31 % 977), i * 13 % 1000 from n;
create index by_customer on orders(customer, item);
select item, count(*), sum(price) from orders group by item order by 3 desc, 1 limit 5;
select count(*) from orders a join orders b on a.customer = b.customer and a.item < b.item where a.id % 9 = 0;
update orders set price = price + 1 where item like '%7%';
delete from orders where price % 3 = 0;
select count(*), max(price) from orders;
END
}
workload() { exec "$1" :memory: <script; }

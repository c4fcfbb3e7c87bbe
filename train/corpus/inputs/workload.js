// Calls, objects, sorting, strings and JSON.
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
var seed = 1, items = [], counts = {};
for (var i = 0; i < 10000; i++) {
    seed = (seed * 75 + 74) % 65537;
    items.push({ id: i, size: seed, name: "item" + seed % 900 });
}
items.sort(function (a, b) { return a.size - b.size; });
items.forEach(function (item) { counts[item.name] = (counts[item.name] || 0) + 1; });
var text = JSON.stringify(items);
var check = [fib(22), JSON.parse(text).length, text.replace(/[0-9]+/g, "#").length,
             Object.keys(counts).length].join();
if (check.split(",")[0] !== "17711" || JSON.stringify(JSON.parse(text)) !== text)
    throw new Error(check);
print(check);

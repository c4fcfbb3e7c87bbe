# Procedure calls, sorting, dictionaries and strings.
proc fib {n} { expr {$n < 2 ? $n : [fib [expr {$n - 1}]] + [fib [expr {$n - 2}]]} }
puts [fib 24]

set seed 1
set numbers {}
for {set i 0} {$i < 80000} {incr i} {
    set seed [expr {($seed * 1103515245 + 12345) % 2147483648}]
    lappend numbers $seed
}
puts [lindex [lsort -integer $numbers] 777]

set counts {}
foreach number $numbers {
    set key k[string range $number 0 2]
    if {![info exists seen($key)]} { set seen($key) 0 }
    incr seen($key)
    append text "[string map {1 one 2 two} $number] "
}
puts "[array size seen] [llength [split $text]] [string length [string toupper $text]]"

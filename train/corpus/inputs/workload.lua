-- The Lua workload: recursion, sorting, pattern matching, allocation and arithmetic.
local function fibonacci(n)
  return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end
print(fibonacci(29))

local seed, numbers = 42, {}
for i = 1, 100000 do
  seed = (seed * 1103515245 + 12345) % 2147483648
  numbers[i] = seed
end
table.sort(numbers, function(a, b) return a > b end)
print(numbers[1], numbers[50000])

local pieces = {}
for i = 1, 20000 do pieces[i] = ("key%d = value_%x;"):format(i, numbers[i]) end
local text, letters = table.concat(pieces, " "), 0
for _ = 1, 3 do
  for key, value in text:gmatch("(%w+) = ([%w_]+);") do letters = letters + #key + #value end
end
print(letters, select(2, text:gsub("%d+", "<%0>")))

local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end
local function nodes(t) return t[1] and 1 + nodes(t[1]) + nodes(t[2]) or 1 end
local total = 0
for _ = 1, 30 do total = total + nodes(tree(12)) end
print(total)

local sum = 0.0
for i = 1, 3000000 do sum = sum + (i % 7) * 0.5 - (i & 3) end
print(sum)

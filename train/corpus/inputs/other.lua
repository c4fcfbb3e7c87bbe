-- A second Lua workload, unlike the first: methods, closures, coroutines, a sieve and a hash table.
local Account = {}
Account.__index = Account
function Account:pay(amount) self.balance = self.balance + amount end
local account = setmetatable({ balance = 0 }, Account)
for i = 1, 1500000 do account:pay(i % 5) end
print(account.balance)

local function counter(step)
  local count = 0
  return function() count = count + step return count end
end
local total = 0
for i = 1, 300000 do total = total + counter(i)() end
print(total)

local squares = coroutine.wrap(function() for i = 1, 400000 do coroutine.yield(i * i) end end)
total = 0
for _ = 1, 400000 do total = total ~ squares() end
print(total)

local composite, primes = {}, 0
for i = 1, 1500000 do composite[i] = false end
for i = 2, #composite do
  if not composite[i] then
    primes = primes + 1
    for multiple = i * i, #composite, i do composite[multiple] = true end
  end
end
print(primes)

local seen, distinct = {}, 0
for i = 1, 250000 do
  local word = ("w" .. i * 7919 % 30011):upper():reverse()
  if not seen[word] then distinct = distinct + 1 end
  seen[word] = (seen[word] or 0) + 1
end
print(distinct)

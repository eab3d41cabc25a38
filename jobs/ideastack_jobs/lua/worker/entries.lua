--! allow-oom
-- For each of args.ranges in the log: how many items came before it, its totals, and its entries.
local job, values = {id = ARGV[1]}, {'ok'}
if redis.call('EXISTS', key(job)) == 0 then return values end
for _, range in ipairs(args.ranges) do
  local start, last = range[1], range[2] - 1
  local totals = redis.call('LRANGE', key(job, 'totals'), start, last)
  table.insert(values, {total(job, start, COUNT), totals, redis.call('LRANGE', key(job, 'log'), start, last)})
end
return values

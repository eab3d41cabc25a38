--! allow-oom
-- For each of args.places in the log: how many items came before it, and the entry.
local job, values = {id = ARGV[1]}, {'ok'}
if redis.call('EXISTS', key(job)) == 0 then return values end
for _, place in ipairs(args.places) do
  table.insert(values, {total(job, place, COUNT), redis.call('LINDEX', key(job, 'log'), place)})
end
return values

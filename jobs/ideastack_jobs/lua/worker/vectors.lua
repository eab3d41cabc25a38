--! allow-oom
-- Payloads: fields. Gives each one's vector: the job's own, or that of a room of its owner's that has just had the text.
local job, values = load(ARGV[1]), {'ok'}
for at = 3, #ARGV do
  local vector = job and redis.call('HGET', key(job, 'vectors'), ARGV[at])
  local lender = job and not vector and job.awaited and redis.call('GET', lender_key(job, ARGV[at]))
  values[at - 1] = vector or (lender and redis.call('HGET', key({id = lender}, 'vectors'), ARGV[at])) or false
end
return values

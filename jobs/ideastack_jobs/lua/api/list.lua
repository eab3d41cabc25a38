--! allow-oom
-- The owner's jobs that are older than args.before, the newest first. Gives each one's place, and then the job.
local list = PREFIX .. 'jobs:' .. (args.owner or '')
local newest = '(' .. (args.before or '+inf')
local found = redis.call('ZRANGE', list, newest, '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, args.limit, 'WITHSCORES')
local values = {'ok'}
for at = 1, #found, 2 do
  local job = open_job(found[at])
  if job then table.insert(values, {found[at + 1], select(2, unpack(reply(job)))}) end
end
return values

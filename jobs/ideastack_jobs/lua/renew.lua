--! allow-oom
local job = load(ARGV[1])
local step = held_step(job)
if not step then return {'gone'} end
redis.call('ZADD', DUE, now + step.lease, job.id .. ' ' .. args.step)
return {'ok'}

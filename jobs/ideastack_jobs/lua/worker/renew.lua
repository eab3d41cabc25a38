--! allow-oom
local step, member = held_step({id = ARGV[1]}), ARGV[1] .. ' ' .. args.step
if not step then return {'gone'} end
if timing.needs_renewal(step.lease, tonumber(redis.call('ZSCORE', DUE, member)), now) then
  redis.call('ZADD', DUE, now + step.lease, member)
end
return {'ok'}

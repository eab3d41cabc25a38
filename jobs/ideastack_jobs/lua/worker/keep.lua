-- Payloads: field, vector, field, vector, ...
local job = load(ARGV[1])
if not job or not takes_room(2) then return {'gone'} end
for at = 3, #ARGV, 2 do redis.call('HSET', key(job, 'vectors'), ARGV[at], ARGV[at + 1]) end
if is_settled(job) then redis.call('PEXPIRE', key(job, 'vectors'), timing.VECTORS_LIFE) end
return {'ok'}

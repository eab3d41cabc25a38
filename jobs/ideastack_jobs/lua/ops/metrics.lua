--! allow-oom
local open = redis.call('ZCOUNT', DEADLINES, now, '+inf')
return {'ok', BUCKETS, redis.call('HGETALL', PREFIX .. 'metrics'), open, redis.call('SCARD', BACKLOG)}

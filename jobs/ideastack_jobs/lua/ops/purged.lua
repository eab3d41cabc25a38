--! allow-oom
-- The first args.erasures erasures are gone from the disk.
redis.call('HSET', PREFIX .. 'rewrite', 'purged', args.erasures)
return {'ok'}

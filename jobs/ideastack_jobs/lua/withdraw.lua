--! allow-oom
-- Payloads: the item's id, the log entry, and the result and notes without the item. Compare-and-set on the revision.
local job = open_job()
if not job then return {'missing'} end
if job.revision ~= args.revision then return {'lost'} end
local known = redis.call('HGET', key(job, 'items'), ARGV[3])
if known and known:sub(1, 1) == '-' then return {'ok'} end
if not known and not (job.form == 'positions' and args.position and args.position < job.count) then
  return {'no item'}
end
redis.call('HSET', key(job, 'items'), ARGV[3], '-' .. (known or ''))
job.length, job.revision = redis.call('RPUSH', key(job, 'log'), ARGV[4]), job.revision + 1
if ARGV[5] then redis.call('HSET', key(job, 'content'), 'result', ARGV[5], 'notes', ARGV[6]) end
if args.of_words then start_afresh(job) end
bump(job, true)
commit(job)
return {'ok'}

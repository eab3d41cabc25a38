--! allow-oom
-- Payloads: the item's id, the log entry, and new pages without the item. Compare-and-set on the revision.
local job, refusal = open_job()
if not job then return refusal end
if job.revision ~= args.revision then return {'lost'} end
if args.player and not is_within(timing.LIMITS.sends, args.player) then return {'too fast'} end
local length = job.length
if not withdraw_item(job, ARGV[3], ARGV[4]) then return {'no item'} end
if job.length == length then return {'ok'} end
save_erasures(job)
job.revision = job.revision + 1
if args.pages then write_pages(job, 5) end
if args.of_words then start_afresh(job) end
bump(job)
commit(job)
return {'ok'}

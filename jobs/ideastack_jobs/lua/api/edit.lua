-- Payloads: new pages. Compare-and-set on the epoch and the revision.
local job, refusal = open_job()
if not job then return refusal end
if job.epoch ~= args.epoch or job.revision ~= args.revision then return {'lost'} end
if not takes_room(1) then return {'disk'} end
remember_request(job)
write_pages(job, 3)
job.revision = job.revision + 1
bump(job)
commit(job)
return reply(job, 'result')

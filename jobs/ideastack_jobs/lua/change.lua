-- Payload: the merged options, or "" to keep them. Compare-and-set on the epoch and the revision.
local job = open_job()
if not job then return {'missing'} end
if job.epoch ~= args.epoch or job.revision ~= args.revision then return {'lost'} end
if args.deadline or args.closes_in then
  if not job.closed then
    set_deadline(job)
    bump(job, true)
  elseif (args.deadline or now + args.closes_in) > now then
    return {'closed'}
  end
end
if job.failed or ARGV[3] ~= '' then
  if job.count > args.max_items then return {'count'} end
  if args.slow and not job.closed then return {'open'} end
  local basis = job.basis
  start_afresh(job)
  if ARGV[3] == '' then
    job.basis, job.epoch = basis, job.epoch - 1 -- A retry: the work that failed is wanted as it was.
  else
    redis.call('HSET', key(job, 'content'), 'options', ARGV[3])
  end
  job.max_items, job.slow = args.max_items, args.slow
  if job.work > LIVE_WORK then -- Vectors may be gone, or another encoder's: have the chunks look.
    job.handed, job.unsent, job.unsent_since = 0, job.work, now
  end
end
remember_request(job)
commit(job)
return reply(job, 'result')

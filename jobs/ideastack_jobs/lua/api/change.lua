-- Payload: the merged options, or "" to keep them. Compare-and-set on the epoch.
local job = open_job()
if not job then return {'missing'} end
local replay = replayed(job)
if replay then return replay == 'ok' and reply(job, 'result') or {replay} end
if job.epoch ~= args.epoch then return {'lost'} end
local deadline, regroups = args.deadline or (args.closes_in and now + args.closes_in), ARGV[3] ~= ''
if deadline and job.closed and deadline > now then return {'closed'} end
if regroups and job.count > args.max_items then return {'count'} end
if regroups and args.slow and not job.closed then return {'open'} end
if regroups and not takes_room(1) then return {'disk'} end

if deadline and not job.closed then
  set_deadline(job)
  bump(job)
end
if regroups then
  redis.call('HSET', key(job, 'content'), 'options', ARGV[3])
  start_afresh(job)
  if args.new_model or job.slow then -- No kept vector will serve.
    cancel_all(job, 'deliver')
    job.handed = 0
  end
  set_traits(job)
elseif job.failed then
  retry(job)
end
remember_request(job)
commit(job)
return reply(job, 'result')

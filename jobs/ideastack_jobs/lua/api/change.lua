-- Payload: the merged options, or "" to keep them. Compare-and-set on the epoch.
local job, refusal = open_job()
if not job then return refusal end
local replay = replayed(job)
if replay then return replay == 'ok' and reply(job, 'result') or {replay} end
if job.epoch ~= args.epoch then return {'lost'} end
local deadline, regroups = args.deadline or (args.closes_in and now + args.closes_in), ARGV[3] ~= ''
if deadline and job.closed and deadline > now then return {'closed'} end
if regroups and job.count > args.max_items then return {'count'} end
if regroups and args.slow and not job.closed then return {'open'} end
if args.of_words and (job.voting or args.voting) then return {'no votes'} end
if (args.locked ~= nil or args.code) and not job.room then return {'no room'} end
if job.room and job.room.next and (args.code or args.voting == 'open') then return {'continued'} end
if args.code and job_of_code(args.code) then return {'lost'} end
if regroups and not takes_room(1) then return {'disk'} end

if deadline and not job.closed then
  set_deadline(job)
  bump(job)
end
if args.voting and args.voting ~= job.voting then
  job.voting, job.tally = args.voting, job.tally + 1
  bump(job)
end
if args.locked ~= nil then
  job.room.locked = args.locked
  bump(job)
end
if args.code then
  release_code(job)
  redis.call('DEL', key(job, 'addresses'))
  job.room.code = args.code
  note_address(job)
  bump(job)
end
if args.code or (deadline and job.room and job_of_code(job.room.code) == job.id) then keep_code(job) end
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

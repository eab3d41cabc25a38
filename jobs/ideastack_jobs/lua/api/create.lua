-- Payloads: the first state, prompt, options, callback URL, metadata, log entries.
-- The only script that writes to a missing job.
local earlier = args.request and redis.call('GET', PREFIX .. 'request:' .. args.request)
if earlier then
  local job = open_job(earlier)
  return replayed(job) == 'ok' and reply(job, 'result') or {'reused'}
end
local job = cjson.decode(ARGV[3])
if redis.call('SCARD', BACKLOG .. ':' .. job.owner) >= args.max_backlog then return {'backlog'} end
local previous = args.after and open_job(args.after)
if args.after and not (previous and previous.room) then return {'no round'} end
if previous and previous.room.next then return {'continued'} end
if previous and (previous.tally ~= args.tally or previous.revision ~= args.revision) then return {'lost'} end
if job.room and job_of_code(job.room.code) then return {'lost'} end
if not takes_room(4) then return {'disk'} end

-- The room moves on, with the points that the caller has counted. Its earlier round is over.
local function carry_over()
  for _, part in ipairs(CARRIED) do redis.call('COPY', key(previous, part), key(job, part)) end
  for author, points in pairs(args.points) do redis.call('HSET', key(job, 'points'), author, points) end
  local room = previous.room
  job.room.screen, job.room.locked, job.room.joined, room.next = room.screen, room.locked, room.joined, job.id
  if job_of_code(room.code) == previous.id then job.room.code = room.code end
  if not previous.closed then
    previous.deadline = now
    redis.call('ZADD', DEADLINES, now, previous.id)
    close(previous)
  end
  previous.voting, previous.tally = previous.voting and 'closed', previous.tally + 1
  bump(previous)
  commit(previous)
end

redis.call('HSET', key(job, 'content'), 'prompt', ARGV[4], 'options', ARGV[5], 'callback_url', ARGV[6])
if ARGV[7] ~= '' then redis.call('HSET', key(job, 'content'), 'metadata', ARGV[7]) end
if args.request then redis.call('SET', PREFIX .. 'request:' .. args.request, job.id) end
remember_request(job)
set_traits(job)
if ARGV[8] then expect_items(job) end
for at = 8, #ARGV do append(job, measured(ARGV[at], cjson.decode(ARGV[at]))) end
job.last_add = job.length
if args.deadline or args.closes_in then
  job.awaited = (args.deadline or now + args.closes_in) > now
  set_deadline(job)
else
  close(job)
end
if previous then carry_over() end
set_authors(job)
if job.room then
  keep_code(job)
  note_address(job)
end
add_to_list(job, now)
bump(job)
commit(job)
return reply(job, 'result')

-- What the scripts share in reading their arguments and replying.

-- A job, closed if its deadline has passed; nil if it is missing or another owner's.
local function open_job(id)
  local job = load(id or ARGV[1])
  if not job or (args.owner and job.owner ~= '' and job.owner ~= args.owner) then return nil end
  if job.format == 1 then upgrade(job) end
  if not job.closed and now >= job.deadline then commit(job) end
  return job
end

-- The state, and content as pairs of name and value. A result of over args.largest bytes is only said to be there.
local function reply(job, ...)
  local values = {'ok', cjson.encode(job)}
  for _, name in ipairs({'prompt', 'options', 'error', ...}) do
    local left_out = name == 'result' and args.largest and redis.call('HSTRLEN', key(job, 'content'), name) > args.largest
    table.insert(values, name)
    table.insert(values, left_out and '' or redis.call('HGET', key(job, 'content'), name))
  end
  return values
end

-- 'ok' if this request was carried out before, 'reused' if its key came with another body.
local function replayed(job)
  local body = args.request and redis.call('HGET', key(job, 'requests'), args.request)
  return body and (body == args.body and 'ok' or 'reused')
end

local function remember_request(job)
  if args.request then redis.call('HSET', key(job, 'requests'), args.request, args.body) end
end

local function set_deadline(job)
  job.deadline = args.deadline or now + args.closes_in
  if job.awaited then redis.call('ZADD', DEADLINES, job.deadline, job.id) end
end

-- What the scheduler has to know of the options.
local function set_traits(job)
  job.max_items, job.slow = args.max_items, args.slow
  job.options_work = timing.encoding_work(args.option_texts, args.option_bytes)
end

-- Call it before appending items.
local function expect_items(job)
  if unencoded(job) == 0 then job.batch_since = now end
  if job.length == 0 then job.draft_at = timing.draft_time(now) end
  job.form = args.form
  bump(job, true)
end

-- What the scripts share in reading their arguments and replying.

-- A job, closed if its deadline has passed; or else nil and a refusal. To another owner it is missing.
local function open_job(id)
  local job = load(id or ARGV[1])
  if not job or (args.owner and job.owner ~= '' and job.owner ~= args.owner) then return nil, {'missing'} end
  if is_stranger(job) then return nil, {'stranger'} end
  if job.format < FORMAT then upgrade(job) end
  if not job.closed and now >= job.deadline then commit(job) end
  return job
end

local COUNTED = {'authors', 'ballots', 'votes', 'points', 'nicknames'}

local function is_counted(job)
  return job.room or job.authored or job.voting
end

-- The state, and content as pairs of name and value. The result comes with what is counted from it. With args.largest,
-- it is left out unless all of that is surely smaller.
local function reply(job, ...)
  local values = {'ok', cjson.encode(job)}
  local function add(name, value)
    table.insert(values, name)
    table.insert(values, value)
  end
  local content = key(job, 'content')
  local left_out = args.largest and (is_counted(job) or job.result_size > args.largest)
  for _, name in ipairs({'prompt', 'options', 'error', 'metadata', ...}) do
    if not DOCUMENTS[name] then
      add(name, redis.call('HGET', content, name))
    elseif not left_out then
      add(name, read_pages(job, name))
    end
    if name == 'result' and not left_out and is_counted(job) then
      for _, part in ipairs(COUNTED) do add(part, redis.call('HGETALL', key(job, part))) end
      add('players', redis.call('ZRANGE', key(job, 'players'), 0, -1, 'WITHSCORES'))
    end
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
  if job.deadline <= now then close(job) end
end

-- What the scheduler has to know of the options.
local function set_traits(job)
  job.max_items, job.slow, job.asks_chat = args.max_items, args.slow, args.asks_chat
  job.options_work = timing.encoding_work(args.option_texts, args.option_bytes)
end

-- Call it before appending items.
local function expect_items(job)
  if unencoded(job) == 0 then job.batch_since = now end
  if job.length == 0 then job.draft_at = timing.draft_time(now) end
  job.form = args.form or job.form
  bump(job, true)
end

-- args.authors has some items' authors, by id.
local function set_authors(job)
  for id, author in pairs(args.authors or {}) do
    local known = redis.call('HGET', key(job, 'authors'), id)
    if known ~= author and redis.call('HGET', key(job, 'items'), id):sub(1, 1) ~= '-' then
      redis.call('HSET', key(job, 'authors'), id, author)
      if job.room then redis.call('SADD', key(job, 'names'), author:lower()) end -- No player may take it.
      -- A new item is in no result yet.
      if not job.authored or tonumber(redis.call('HGET', key(job, 'items'), id)) < job.covered or known then
        job.tally = job.tally + 1
      end
      job.authored = true
      bump(job, true)
    end
  end
end

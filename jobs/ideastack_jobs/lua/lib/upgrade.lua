-- From an earlier stored format, the first time that a script opens such a job.

local FORMAT = 3

-- Format 1's log held every text that was ever sent. Entries keep their places, which the state refers to.
local function rebuild_log(job)
  local entries = redis.call('LRANGE', key(job, 'log'), 0, -1)
  redis.call('DEL', key(job, 'log'), key(job, 'items'))
  job.length, job.count, job.bytes, job.work, job.withdrawn = 0, 0, 0, 0, 0
  for _, json in ipairs(entries) do
    local entry, replacing = cjson.decode(json), 0
    for id in pairs(entry.items or {}) do
      local place = tonumber(redis.call('HGET', key(job, 'items'), id))
      if place then
        erase_text(job, place, id)
        replacing = replacing + 1
      end
    end
    if entry.withdrawn then
      withdraw_item(job, entry.withdrawn, json)
    else
      append(job, measured(json, entry), replacing)
    end
  end
  save_erasures(job)
end

-- Its messages named their steps, in a list for each priority. `commit` plans the steps anew.
local function forget_steps(job)
  local steps = redis.call('HGETALL', key(job, 'steps'))
  for at = 1, #steps, 2 do
    local step, member = cjson.decode(steps[at + 1]), job.id .. ' ' .. steps[at]
    redis.call('ZREM', DUE, member)
    redis.call('HDEL', PREFIX .. 'work:' .. step.queue, member)
    if step.queue ~= 'deliver' then job.handed = 0 end
    if step.list:find('.', 1, true) then redis.call('UNLINK', step.list) end
  end
  redis.call('DEL', key(job, 'steps'), PREFIX .. 'served', PREFIX .. 'closed')
end

local function from_format_1(job)
  rebuild_log(job)
  forget_steps(job)
  job.secret, job.batch_since = redis.sha1hex(args.secret .. job.id), now
  job.encoding, job.progress, job.options_work, job.hook_pause, job.draft_at = 0, 0, 0, 0, job.draft_at or 0
  job.awaited, job.hook_gone, job.authored, job.tally = job.awaited or not job.closed, false, false, 0
  job.asks_chat = false
  add_to_list(job, math.min(now, job.expires - job.retention))
  job.chunks, job.chunks_done, job.waiting, job.unsent, job.unsent_since = nil, nil, nil, nil, nil
  if job.status == 'queued' or job.status == 'running' then set_backlog(job, 'SADD') end
end

-- Format 2 had the result and the notes whole, and no sketches. Those come with encoding the log once more.
local function from_format_2(job)
  job.result_size = redis.call('HSTRLEN', key(job, 'content'), 'result')
  for name in pairs(DOCUMENTS) do
    local whole = redis.call('HGET', key(job, 'content'), name)
    if whole then
      redis.call('HSET', key(job, 'pages'), name, whole)
      redis.call('HSET', key(job, 'content'), name, name)
    end
  end
  job.handed, job.cold, job.covered_work = 0, false, total(job, job.covered, WORK)
end

local function upgrade(job)
  if job.format == 1 then from_format_1(job) end
  from_format_2(job)
  job.format = FORMAT
  commit(job)
end

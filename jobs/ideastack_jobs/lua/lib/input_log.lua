-- A job's input. Each text is in one entry of the log, so erasing it there erases it.

local WORK, COUNT = 1, 2

-- WORK or COUNT of the log's first `length` entries.
local function total(job, length, which)
  if length == 0 then return 0 end
  return tonumber((select(which, redis.call('LINDEX', key(job, 'totals'), length - 1):match('(%d+) (%d+)'))))
end

-- The most entries whose total is at most `limit`.
local function length_within(job, which, limit)
  local low, high = 0, job.length
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if total(job, middle, which) <= limit then low = middle else high = middle - 1 end
  end
  return low
end

-- The work in the entries that no step has been given.
local function unencoded(job)
  return job.handed == job.length and 0 or job.work - total(job, job.handed, WORK)
end

-- An entry as JSON and decoded, with the number and the bytes of its texts.
local function measured(json, entry)
  local texts, bytes = 0, 0
  for _, text in pairs(entry.items or entry.texts or {}) do texts, bytes = texts + 1, bytes + #text end
  return {json = json, items = entry.items, texts = texts, bytes = bytes}
end

local function append(job, entry, replacing)
  if entry.items then
    local fields, place = {}, tostring(job.length)
    for id in pairs(entry.items) do fields[#fields + 1], fields[#fields + 2] = id, place end
    redis.call('HSET', key(job, 'items'), unpack(fields))
  end
  job.count, job.bytes = job.count + entry.texts - (replacing or 0), job.bytes + entry.bytes
  job.work = job.work + timing.encoding_work(entry.texts, entry.bytes)
  job.length = redis.call('RPUSH', key(job, 'log'), entry.json)
  redis.call('RPUSH', key(job, 'totals'), job.work .. ' ' .. job.count)
end

local decoded, rewritten = {}, {} -- Entries of the job in hand, by their place.

local function entry_at(job, place)
  decoded[place] = decoded[place] or cjson.decode(redis.call('LINDEX', key(job, 'log'), place))
  return decoded[place]
end

local CHECKSUM, SKETCH = 8, 32 -- Bytes, as in input_log.py and late_answers.py.

local function checksum(content)
  return redis.sha1hex(content):sub(1, CHECKSUM)
end

local function erase_sketch(job, place, text)
  local records, sum = redis.call('HGET', key(job, 'sketches'), place) or '', checksum(text)
  for at = 1, #records, CHECKSUM + SKETCH do
    if records:sub(at, at + CHECKSUM - 1) == sum then
      return redis.call('HSET', key(job, 'sketches'), place, records:sub(1, at - 1) .. records:sub(at + CHECKSUM + SKETCH))
    end
  end
end

-- Puts null in place of a text, and gives the text. `save_erasures` has to follow.
local function erase_text(job, place, field)
  local entry = entry_at(job, place)
  local texts = entry.items or entry.texts
  local text = texts[field]
  texts[field], rewritten[place], job.bytes = cjson.null, entry, job.bytes - #text
  erase_sketch(job, place, text)
  return text
end

local function save_erasures(job)
  for place, entry in pairs(rewritten) do redis.call('LSET', key(job, 'log'), place, cjson.encode(entry)) end
  if next(rewritten) then note_erasure() end
  decoded, rewritten = {}, {}
end

-- Enough to tell a repeated request from a new text, and too little to tell what the text was.
local function tombstone(text)
  return '-' .. checksum(text):sub(1, 4)
end

-- False if there is no such item.
local function withdraw_item(job, id, json)
  local known, text = redis.call('HGET', key(job, 'items'), id), nil
  if known and known:sub(1, 1) == '-' then return true end
  if known then
    text = erase_text(job, tonumber(known), id)
  elseif job.form == 'positions' and (id == '0' or id:match('^[1-9]%d*$')) and tonumber(id) < job.count then
    local place = length_within(job, COUNT, tonumber(id))
    if not entry_at(job, place).texts then return false end -- A player's idea took that position.
    text = erase_text(job, place, id - total(job, place, COUNT) + 1)
  else
    return false
  end
  redis.call('HSET', key(job, 'items'), id, tombstone(text))
  redis.call('HDEL', key(job, 'authors'), id)
  job.withdrawn = job.withdrawn + 1
  append(job, measured(json, {}))
  return true
end

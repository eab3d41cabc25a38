-- A round that players join: its code, its guests and their limits.

local CARRIED = {'tokens', 'players', 'names', 'nicknames', 'addresses'} -- To the next question.

-- Whether a leaky bucket takes one more. `limit` is one of timing.LIMITS.
local function is_within(limit, who)
  local bucket = PREFIX .. 'limit:' .. redis.sha1hex(who)
  local empty_at = timing.bucket_empties(limit, tonumber(redis.call('GET', bucket)), now)
  if empty_at then redis.call('SET', bucket, empty_at, 'PX', empty_at - now) end
  return empty_at ~= nil
end

-- Guesses from an address lock it out of every room but those that it already knows.
local function known_address(job)
  return redis.sha1hex(job.room.screen .. args.address)
end

local function note_address(job)
  if args.address then redis.call('SADD', key(job, 'addresses'), known_address(job)) end
end

local function job_of_code(code)
  return redis.call('GET', PREFIX .. 'code:' .. code)
end

local function release_code(job)
  if job.room and job_of_code(job.room.code) == job.id then redis.call('DEL', PREFIX .. 'code:' .. job.room.code) end
end

local function keep_code(job)
  job.room.code_expires = timing.code_end(job, now)
  redis.call('SET', PREFIX .. 'code:' .. job.room.code, job.id, 'PX', job.room.code_expires - now)
end

-- The name of the player whose token the caller sent, unless they have been removed.
local function player_of(job)
  local name = redis.call('HGET', key(job, 'tokens'), args.player)
  return name and redis.call('ZSCORE', key(job, 'players'), name) and name
end

local function is_stranger(job)
  if args.player then return not player_of(job) end
  return args.screen and not (job.room and redis.sha1hex(job.room.screen) == redis.sha1hex(args.screen))
end

-- The ids of a player's ideas that are not withdrawn, and how many times they have sent one.
local function ideas_of(job, name)
  local stored, ids = redis.call('HGET', key(job, 'ideas'), name), {}
  local own = stored and cjson.decode(stored) or {ids = {}, sends = 0}
  for _, id in ipairs(own.ids) do
    if redis.call('HGET', key(job, 'items'), id):sub(1, 1) ~= '-' then table.insert(ids, id) end
  end
  return ids, own.sends
end

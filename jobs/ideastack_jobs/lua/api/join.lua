-- Gives the player's name: args.nickname, or one like it that is free.
local job = open_job()
if not job or job.room.code ~= args.code then return {'no code'} end
if job.room.next then return {'too fast'} end -- The code has this moment moved on; the next try finds it.
local known = redis.call('HGET', key(job, 'tokens'), args.token)
if known then return redis.call('ZSCORE', key(job, 'players'), known) and {'ok', known} or {'stranger'} end
if job.room.locked then return {'locked'} end
if job.room.joined >= args.max_players then return {'room full'} end
if not is_within(timing.LIMITS.joins, 'join ' .. job.room.screen .. args.address) then return {'too fast'} end
if not takes_room(1) then return {'disk'} end

local number = redis.call('HLEN', key(job, 'tokens')) + 1
local stem, folded, suffix = args.nickname, args.folded, ''
if stem == '' then stem, folded, suffix = 'Player', 'player', ' ' .. number end
-- A name that is a voter's already may be one of the owner's own.
local function is_taken()
  return redis.call('SISMEMBER', key(job, 'names'), folded .. suffix) == 1
    or redis.call('SISMEMBER', key(job, 'names'), stem:lower() .. suffix) == 1
    or redis.call('HEXISTS', key(job, 'ballots'), stem .. suffix) == 1
    or redis.call('HEXISTS', key(job, 'points'), stem .. suffix) == 1
end
while is_taken() do suffix, number = ' ' .. number, number + 1 end

local name = stem .. suffix
redis.call('SADD', key(job, 'names'), folded .. suffix)
redis.call('ZADD', key(job, 'players'), redis.call('HLEN', key(job, 'tokens')), name)
redis.call('HSET', key(job, 'tokens'), args.token, name)
if args.hidden then redis.call('HSET', key(job, 'nicknames'), name, args.hidden) end
note_address(job)
job.room.joined, job.tally = job.room.joined + 1, job.tally + 1
bump(job, true)
commit(job)
return {'ok', name}

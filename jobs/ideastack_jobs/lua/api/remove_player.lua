--! allow-oom
-- Payload: the name of a player, an author or a voter.
-- Gives the next round, and their items for the caller to withdraw.
local job, refusal = open_job()
if not job then return refusal end
local name, values = ARGV[3], {'ok', job.room and job.room.next or false}
local authors = redis.call('HGETALL', key(job, 'authors'))
for at = 1, #authors, 2 do
  if authors[at + 1] == name then table.insert(values, authors[at]) end
end
local was_player = redis.call('ZREM', key(job, 'players'), name)
local found = was_player + #values - 2
for _, part in ipairs({'ballots', 'points', 'nicknames'}) do
  found = found + redis.call('HDEL', key(job, part), name)
end
if found == 0 then return {'no player'} end
if job.room then job.room.joined, job.room.removed = job.room.joined - was_player, job.room.removed + was_player end
job.tally = job.tally + 1
bump(job)
commit(job)
return values

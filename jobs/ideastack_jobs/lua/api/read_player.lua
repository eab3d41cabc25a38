--! allow-oom
-- The state, and the player's name, votes and ideas, as pairs of id and text.
local job, refusal = open_job()
if not job then return refusal end
local name = player_of(job)
local votes = {}
for vote in (redis.call('HGET', key(job, 'ballots'), name) or ''):gmatch('%S+') do
  table.insert(votes, redis.call('HGET', key(job, 'votes'), vote))
end
local values = {'ok', cjson.encode(job), name, votes}
for _, id in ipairs((ideas_of(job, name))) do
  table.insert(values, id)
  table.insert(values, entry_at(job, tonumber(redis.call('HGET', key(job, 'items'), id))).items[id])
end
return values

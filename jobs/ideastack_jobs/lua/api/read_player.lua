--! allow-oom
-- The state, and the player's name, ballot and ideas, as pairs of id and text.
local job, refusal = open_job()
if not job then return refusal end
local name = player_of(job)
local values = {'ok', cjson.encode(job), name, redis.call('HGET', key(job, 'ballots'), name)}
for _, id in ipairs((ideas_of(job, name))) do
  table.insert(values, id)
  table.insert(values, entry_at(job, tonumber(redis.call('HGET', key(job, 'items'), id))).items[id])
end
return values

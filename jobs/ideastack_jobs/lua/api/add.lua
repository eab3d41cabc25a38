-- Payloads: log entries. Everything is checked before anything is written.
local MAX_SENDS = 100 -- Of one player in one round, since a withdrawn idea still counts towards the job's items.

local job, refusal = open_job()
if not job then return refusal end
local replay = replayed(job)
if replay then return {replay, job.version} end
if job.slow then return {'sealed'} end
if ARGV[3] and args.form and job.form and job.form ~= args.form then return {'form'} end
if args.player and (job.voting or job.room.next) then return {'no more ideas'} end
if args.player and not is_within(timing.LIMITS.sends, args.player) then return {'too fast'} end

local entries, count, bytes = {}, job.count, job.bytes
for at = 3, #ARGV do
  local entry, ids, replaced, replacing, shrunk = cjson.decode(ARGV[at]), {}, {}, 0, false
  for id in pairs(entry.items or {}) do table.insert(ids, id) end
  for number, known in ipairs(ids[1] and redis.call('HMGET', key(job, 'items'), unpack(ids)) or {}) do
    local id = ids[number]
    local place = known and known:sub(1, 1) ~= '-' and tonumber(known)
    local before = place and entry_at(job, place).items[id]
    if known and (before == entry.items[id] or (known == tombstone(entry.items[id]) and not args.player)) then
      entry.items[id], shrunk = nil, true
    elseif before then
      replaced[id], replacing, bytes = place, replacing + 1, bytes - #before
    elseif known then
      return {'spent', id}
    end
  end
  entry = measured(shrunk and cjson.encode(entry) or ARGV[at], entry)
  entry.replaced, entry.replacing = replaced, replacing
  count, bytes = count + entry.texts - replacing, bytes + entry.bytes
  if entry.texts > 0 then table.insert(entries, entry) end
end
if count > job.max_items then return {'count'} end
if bytes > args.max_bytes then return {'bytes'} end
local own, sends
if args.player then
  own, sends = ideas_of(job, player_of(job))
  for id in pairs(args.authors or {}) do
    if redis.call('HEXISTS', key(job, 'items'), id) == 0 then table.insert(own, id) end
  end
  if #own > job.room.ideas or sends >= MAX_SENDS then return {'ideas'} end
end
if not takes_room(4) then return {'disk'} end

remember_request(job)
if entries[1] then expect_items(job) end
for _, entry in ipairs(entries) do
  for id, place in pairs(entry.replaced) do erase_text(job, place, id) end
  append(job, entry, entry.replacing)
  job.last_add = job.length
end
save_erasures(job)
set_authors(job)
if own and entries[1] then
  redis.call('HSET', key(job, 'ideas'), player_of(job), cjson.encode({ids = own, sends = sends + 1}))
end
commit(job)
return {'ok', job.version}

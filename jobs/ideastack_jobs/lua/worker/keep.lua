-- Payloads: field, vector, field, vector, ...; and then the sketches of each of args.entries, a place and a checksum.
local job = load(ARGV[1])
if not job or not takes_room(2) then return {'gone'} end
local last = #ARGV - #args.entries
for at = 3, last, 2 do
  if redis.call('HSETNX', key(job, 'vectors'), ARGV[at], ARGV[at + 1]) == 1 and job.awaited then
    redis.call('SET', lender_key(job, ARGV[at]), job.id, 'PX', timing.LENDING)
  end
end
if is_settled(job) then redis.call('PEXPIRE', key(job, 'vectors'), timing.VECTORS_LIFE) end

local sketches = key(job, 'sketches')
if args.entries[1] and redis.call('HGET', sketches, 'encoder') ~= args.encoder then
  redis.call('UNLINK', sketches)
  redis.call('HSET', sketches, 'encoder', args.encoder)
end
for number, entry in ipairs(args.entries) do
  local place, read = unpack(entry)
  -- Not if a text has been erased since the worker read it.
  if checksum(redis.call('LINDEX', key(job, 'log'), place)) == read then
    redis.call('HSET', sketches, place, ARGV[last + number])
  end
end
return {'ok'}

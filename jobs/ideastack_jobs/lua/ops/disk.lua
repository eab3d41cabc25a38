--! allow-oom
-- While Redis's disk is nearly full: how many more bytes may be taken in, and whether a rewrite fits and would help.
if not args.room then
  redis.call('DEL', PREFIX .. 'disk')
  return {'ok'}
end
redis.call('HSET', PREFIX .. 'disk', 'room', args.room, 'may_rewrite', args.may_rewrite and 1 or 0)
redis.call('PEXPIRE', PREFIX .. 'disk', timing.SILENT)
if args.wants_rewrite then note_erasure() end
return {'ok'}

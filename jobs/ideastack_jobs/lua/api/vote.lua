-- Payload: the votes, or "" for none.
local job, refusal = open_job()
if not job then return refusal end
local voter, ballots = args.voter or player_of(job), key(job, 'ballots')
if job.voting ~= 'open' then return {'not voting'} end
if args.player and not is_within(timing.LIMITS.sends, args.player) then return {'too fast'} end
if redis.call('HLEN', ballots) >= args.max_voters and redis.call('HEXISTS', ballots, voter) == 0 then return {'voters'} end
if not takes_room(1) then return {'disk'} end
if ARGV[3] == '' then redis.call('HDEL', ballots, voter) else redis.call('HSET', ballots, voter, ARGV[3]) end
job.tally = job.tally + 1
bump(job, true)
commit(job)
return {'ok', job.version}

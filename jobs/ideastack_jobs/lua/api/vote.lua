-- Payloads: the votes.
local job, refusal = open_job()
if not job then return refusal end
local voter, ballots = args.voter or player_of(job), key(job, 'ballots')
if job.voting ~= 'open' then return {'not voting'} end
if args.player and not is_within(timing.LIMITS.sends, args.player) then return {'too fast'} end
local is_new = redis.call('HEXISTS', ballots, voter) == 0
if is_new and redis.call('HLEN', ballots) >= args.max_voters then return {'voters'} end
if not takes_room(1) then return {'disk'} end
local ballot = {}
for at = 3, #ARGV do
  ballot[at - 2] = redis.sha1hex(ARGV[at]):sub(1, 12)
  redis.call('HSETNX', key(job, 'votes'), ballot[at - 2], ARGV[at])
end
redis.call('HDEL', ballots, voter)
if ballot[1] then redis.call('HSET', ballots, voter, table.concat(ballot, ' ')) end
job.tally = job.tally + 1
bump(job, true)
commit(job)
return {'ok', job.version}

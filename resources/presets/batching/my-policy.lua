-- Shortest first: the requests with the fewest steps left go first.
-- Change anything, and the figures follow. The language is Lua.

-- A parameter appears in the settings, where it can be swept.
local slice = parameter{
  name = "slice_steps", label = "Slice", unit = "steps",
  default = 32, min = 1, max = 4096,
  help = "The most steps that a lane runs in one pass.",
}

-- A request has arrived, or is back from a pass with steps left.
function enqueue(request)
  -- The lowest rank goes first. Try 0, for first come, first served.
  queue.push(request, requests.remaining(request))
end

-- The accelerator is free. Fill its lanes for the next pass.
function form(now_ns)
  while queue.size() > 0 do
    local lane = batch.shortest_lane()
    local room = slice - batch.lane_steps(lane)
    if room <= 0 then break end
    local request = queue.pop()
    local steps = math.min(room, requests.remaining(request))
    batch.add(lane, request, steps)
  end
end

--[[ More that a policy can use

Functions to write
  init()                    runs before the first request
  start(now_ns)             returns a later time, to wait
  refill(room)              returns a request for a dry lane
  observe(request, ns)      learns a finished request's latency

Functions to call
  batch.pad()               short lanes compute filler
  batch.allow_refills(n)    dry lanes take newcomers, up to step n
  queue.first()             the next request, without taking it
  requests.arrival_ns(request), requests.length(request)
  machine.lanes, machine.pass_ns(steps)
  parameter("latency_target_ms"), math.random(), print(...)

The manual's page new-policy.md has the rest. ]]

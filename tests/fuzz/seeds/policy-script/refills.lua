local order = parameter{name = "order", default = "old", choices = {"old", "short"}, help = "Who is first"}
local share = parameter{name = "share", default = 0.5, max = 1, unit = "of a pass"}
local seen = setmetatable({}, {__index = function() return 0 end})

function init() print(string.format("%d lanes, %d layers", machine.lanes, #machine.layers)) end
function enqueue(request) queue.push(request, order == "old" and requests.arrival_ns(request) or requests.length(request)) end
function requeue(request) queue.push(request, 0) end
function observe(request, latency_ns) seen[request] = seen[request] + latency_ns / machine.pass_ns(4, 1, 8) end
function refill(room) return room > share and queue.pop() or nil end

function form()
  for _ = 1, math.min(queue.size(), 3) do batch.add(batch.shortest_lane(), queue.pop()) end
  if requests.can_split then batch.allow_refills(batch.steps() + 8) end
  local keys = {}
  for key in pairs(seen) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return seen[a] < seen[b] end)
end

local width = parameter{name = "width", label = "Width", default = 8, min = 1, max = 99, choices = {"auto"}}
local wait_ns = parameter("wait_ms") * 10^6
local buckets = {} --[==[ by length, as in #2 ]==]

function enqueue(request)
  local key = requests.remaining(request) // width
  buckets[key] = buckets[key] or {}
  table.insert(buckets[key], request)
end

function start(now_ns) return math.min(now_ns + 1e6, wait_ns) end

function form(now_ns)
  local key, bucket = next(buckets)
  for lane = 1, math.min(machine.lanes, #bucket) do
    batch.add(lane, table.remove(bucket, math.random(#bucket)))
  end
  if #bucket == 0 then buckets[key] = nil end
  batch.pad()
end

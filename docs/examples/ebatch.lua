-- E-BATCH: requests are chained in the lanes, up to a limit of N steps. It gives the same results as policy=ebatch.

local max_steps = parameter("max_steps") -- N; or 0 for the longest request; or "auto"
local wait_ns = math.floor(parameter("wait_ms") * 1e6 + 0.5)
local aim_ns = 0.9 * (parameter("latency_target_ms") * 1e6)

local min, max, sqrt = math.min, math.max, math.sqrt
local remaining = requests.remaining
local lanes

-- The controller, for max_steps=auto. docs/simulators/batching.md gives its equations.

local step_ns     -- through all layers
local load_steps  -- the time of a pass's weight loads and state transfers, in steps
local ample_steps -- the limit past which almost nothing is left to save
local arrivals, mean_length, mean_square = 0, 0, 0
local trust = 1   -- the share of the aim that the model may fill

function init()
  lanes = machine.lanes
  step_ns = machine.compute_ns(1)
  load_steps = (machine.stall_ns(0, 2 * lanes) + machine.state_ns(0, 2 * lanes)) / step_ns
  local pj = machine.pj
  local step_pj = pj.held_weights + pj.streamed_weights + pj.compute + pj.static * step_ns
  local load_pj = machine.loads_weights and pj.loads or 0
  ample_steps = max(load_steps, step_pj > 0 and load_pj / step_pj or 0) / 0.01
end

local function limit_within_target(queue_steps)
  local passes_lost = 1.6
  local deviation = sqrt(max(0, mean_square - mean_length * mean_length))
  local tail = mean_length + 3 * deviation + queue_steps
  local fastest = sqrt(tail * load_steps / passes_lost)
  local lowest = 1.75 * fastest
  local middle = (trust * aim_ns / step_ns - tail - passes_lost * load_steps) / (2 * passes_lost)
  if middle <= fastest then return lowest end
  local root = middle + sqrt(middle * middle - fastest * fastest)
  local wanted = min(root, max(ample_steps, mean_length))
  return lowest + max(0, wanted - lowest) * min(1, arrivals / 50)
end

local function automatic_limit()
  local queue_steps = max(0, queue.size() / lanes - 1) * mean_length
  return math.floor(min(max(limit_within_target(queue_steps), 0.3 * queue_steps, 1), 8192))
end

if max_steps == "auto" then
  function enqueue(request)
    queue.push(request)
    local steps = requests.length(request)
    arrivals = min(arrivals + 1, 2048)
    mean_length = mean_length + (steps - mean_length) / arrivals
    mean_square = mean_square + (steps * steps - mean_square) / arrivals
  end

  function requeue(request)
    queue.push(request)
  end

  function observe(request, latency_ns)
    local late = latency_ns > aim_ns and 1 or 0
    trust = max(0.7, min(trust * (1 + 0.004 * (0.01 - late)), 1.5))
  end
end

-- The batches.

function start(now_ns)
  if queue.size() < lanes then
    return requests.arrival_ns(queue.first()) + wait_ns
  end
  return now_ns
end

-- Takes one of the oldest requests for each lane, and more until they cover all lanes' steps. Where lengths are unknown
-- there is nothing to partition, and refills do the chaining.
local function admit()
  local limit = max_steps == "auto" and automatic_limit() or max_steps
  local follows_longest = limit == 0
  local admitted, left, count, steps = {}, {}, 0, 0
  while count < lanes or (requests.knows_lengths and steps < lanes * limit) do
    local request = queue.pop()
    if not request then break end
    left[request] = remaining(request)
    if not requests.can_split or (follows_longest and count < lanes) then
      limit = max(limit, left[request])
    end
    count, steps = count + 1, steps + left[request]
    admitted[count] = request
  end
  return admitted, left, limit
end

-- Longest first, each to the shortest lane. A request that cannot be split must fit whole.
function form(now_ns)
  local admitted, left, limit = admit()
  if #admitted > lanes then
    table.sort(admitted, function(a, b) return left[a] > left[b] end) -- ties keep their order
  end
  for _, request in ipairs(admitted) do
    local lane = batch.shortest_lane()
    local room = limit - batch.lane_steps(lane)
    if left[request] <= room then
      batch.add(lane, request)
    elseif room > 0 and requests.can_split then
      batch.add(lane, request, room)
    else
      queue.push(request)
    end
  end
  batch.allow_refills(limit)
end

function refill(room)
  if requests.can_split or remaining(queue.first()) <= room then
    return queue.pop()
  end
end

-- The oldest requests, one to a lane, all padded to the longest. It gives the same results as policy=padding.

local delay_ns = math.floor(parameter("queue_delay_ms") * 1e6 + 0.5)

-- While there are fewer requests than lanes, wait until the oldest has waited for the delay.
function start(now_ns)
  if queue.size() < machine.lanes then
    return requests.arrival_ns(queue.first()) + delay_ns
  end
  return now_ns
end

function form(now_ns)
  for lane = 1, math.min(machine.lanes, queue.size()) do
    batch.add(lane, queue.pop())
  end
  batch.pad()
end

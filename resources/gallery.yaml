# The studies on the gallery's first page, in their order, each with the kind of figure that its thumbnail shows.
# The first eight cover the simulators. A study that is added here should take another's place.
systolic-dataflows: machine
serving-policies: machine
ebatch-epur: machine
eyeriss-dataflow: schedule
ipu-schedules: timeline
flush-adreno650: machine
edge-engines: scatter
memory-dram: line
fusion-savings: machine
search-epur: front
schedulers-simba: line
across-hardware: bar

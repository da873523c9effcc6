# Eyeriss's dataflow. A processing element holds whole filter rows (R) of some channels and filters. The filter's rows (S)
# go down the array, and the output's rows (Q) across it; filters, channels and groups fill what is left.
constraints:
  - {target: PsumSpad, type: temporal, factors: R1 S1 P1 Q1 C1 N1 G1}
  - {target: WeightSpad, type: temporal, factors: R0 S1 P1 Q1 K1 N1 G1}
  - {target: InputSpad, type: temporal, factors: R1 S1 P1 Q1 C1 K1 N1 G1}
  - {target: GlobalBuffer, type: spatial, factors: R1 S0 P1 N1, permutation: Q, split: 1}

# The tensors for which each of Eyeriss's buffers is built.
constraints:
  - {target: PsumSpad, type: datatype, keep_only: [Outputs]}
  - {target: WeightSpad, type: datatype, keep_only: [Weights]}
  - {target: InputSpad, type: datatype, keep_only: [Inputs]}
  - {target: GlobalBuffer, type: datatype, keep_only: [Inputs, Outputs]}

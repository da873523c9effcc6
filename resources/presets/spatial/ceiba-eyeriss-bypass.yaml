# The tensors that each level of Ceiba's Eyeriss keeps.
constraints:
  - {target: PsumRegFile, type: datatype, keep_only: [Outputs]}
  - {target: WeightRegFile, type: datatype, keep_only: [Weights]}
  - {target: InputRegFile, type: datatype, keep_only: [Inputs]}
  - {target: DummyBuffer, type: datatype, bypass: [Weights, Inputs, Outputs]}
  - {target: GlobalBuffer, type: datatype, keep_only: [Inputs, Outputs]}

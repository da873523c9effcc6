# The tensors for which each of Simba's buffers is built.
constraints:
  - {target: Registers, type: datatype, keep_only: [Weights]}
  - {target: AccumulationBuffer, type: datatype, keep_only: [Outputs]}
  - {target: WeightBuffer, type: datatype, keep_only: [Weights]}
  - {target: InputBuffer, type: datatype, keep_only: [Inputs]}
  - {target: GlobalBuffer, type: datatype, keep_only: [Inputs, Outputs]}

{{include_text('../machine.yaml')}}
base_ignore: &base
  shape:
    dimensions: [C, K, R, S, T, P, Q, F]
    data_spaces:
      - {name: Weights, projection: [[[C]], [[K]], [[R]], [[S]], [[T]]]}
      - {name: Inputs, projection: [[[C]], [[R], [P]], [[S], [Q]], [[T], [F]]]}
      - {name: Outputs, projection: [[[K]], [[P]], [[Q]], [[F]]], read_write: true}
  instance: {C: 2, T: 3}
problem:
  <<<: *base
  instance: {K: {{ include_text("../size.yaml") }}, P: 4, F: 2}

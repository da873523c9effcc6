accelscope_layer(simulators USES core)

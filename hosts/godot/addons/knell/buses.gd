extends Node
# Takes a world's sound to Godot's buses, and updates the world after the game's own nodes.
#
# A player's bus becomes a category under its own. That category has the volume of each bus on the way to the first one
# that has effects, or to the world's, and is then played on that one. An engine has three outputs to spare for this.

const Loader := preload("loader.gd")
const Output := preload("output.gd")
const MOST_OUTPUTS := 4

var outputs: Array[Output] = []  # The first is on the world's bus.

var _engine: KnellEngine
var _loader: Loader
var _update: Callable
var _categories: Dictionary[String, Array] = {}  # Its bus, and the gain and the output that it was last given.
var _last_usec := Time.get_ticks_usec()


func _init(engine: KnellEngine, loader: Loader, bus: StringName, update: Callable) -> void:
	_engine = engine
	_loader = loader
	_update = update
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = 1 << 30
	_add_output(engine, bus)


func _process(delta: float) -> void:
	for category in _categories:
		_follow(category, false)
	# Sound keeps real time in slow motion. The clock is the last resort, since a movie's frames do not follow it.
	var now := Time.get_ticks_usec()
	var seconds := delta / Engine.time_scale if Engine.time_scale > 0.0 else (now - _last_usec) / 1e6
	_last_usec = now
	_update.call(seconds)


func stop() -> void:
	for output in outputs:
		output.stop()


# The category for a sound that is played on `bus`. The master, which is a player's default, stands for the world's.
func category_on(category: String, bus: StringName) -> String:
	if bus == outputs[0].bus or AudioServer.get_bus_index(bus) <= 0:
		return category
	var child := category + "/" + bus.replace("/", " ")
	if not _categories.has(child):
		_categories[child] = [bus, 1.0, 0]
		_follow(child, true)
	return child


func _follow(category: String, is_new: bool) -> void:
	var entry := _categories[category]
	var first: StringName = entry[0]
	var index := maxi(AudioServer.get_bus_index(first), 0)
	var gain := 1.0
	var output := _output_for(index)
	while output < 0 and index > 0:
		gain *= 0.0 if AudioServer.is_bus_mute(index) else AudioServer.get_bus_volume_linear(index)
		var next := AudioServer.get_bus_index(AudioServer.get_bus_send(index))
		index = next if next > 0 and next < index else 0  # A bus may send only to an earlier one.
		output = _output_for(index)
	if gain != entry[1]:
		entry[1] = gain
		_engine.set_volume(category, gain, 0.0)
	if maxi(output, 0) != entry[2]:
		entry[2] = maxi(output, 0)
		_loader.report(_engine.set_output(category, maxi(output, 0), is_new))


# -1 for a bus that needs no output of its own, or can have none.
func _output_for(index: int) -> int:
	var bus := AudioServer.get_bus_name(index)
	for output in outputs.size():
		if outputs[output].bus == bus:
			return output
	if index > 0 and AudioServer.get_bus_effect_count(index) == 0:
		return -1
	if outputs.size() == MOST_OUTPUTS:
		_loader.report('a world plays on at most %d buses with effects, so "%s" is passed by' % [MOST_OUTPUTS, bus])
		return -1
	var side := KnellSideOutput.new()
	_engine.open_side(side, outputs.size())
	_add_output(side, bus)
	return outputs.size() - 1


func _add_output(playback: AudioStreamPlayback, bus: StringName) -> void:
	outputs.append(Output.new(playback, bus))
	add_child(outputs[-1])

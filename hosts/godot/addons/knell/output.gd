extends AudioStreamPlayer
# Plays a world's engine, and updates it after the game's own nodes. It goes on while the tree is paused, for menus.


class EngineStream:
	extends AudioStream

	var engine: KnellEngine

	func _instantiate_playback() -> AudioStreamPlayback:
		return engine

	func _get_length() -> float:
		return 0.0


var _update: Callable
var _last_usec := Time.get_ticks_usec()


func _init(engine: KnellEngine, update: Callable) -> void:
	var own := EngineStream.new()
	own.engine = engine
	stream = own
	playback_type = AudioServer.PLAYBACK_TYPE_STREAM
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = 1 << 30
	_update = update


func _ready() -> void:
	play()


func _process(delta: float) -> void:
	# Sound keeps real time in slow motion. The clock is the last resort, since a movie's frames do not follow it.
	var now := Time.get_ticks_usec()
	_update.call(delta / Engine.time_scale if Engine.time_scale > 0.0 else (now - _last_usec) / 1e6)
	_last_usec = now

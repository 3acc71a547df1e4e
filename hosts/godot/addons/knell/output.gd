extends AudioStreamPlayer
# Plays one of an engine's stereo pairs on a bus. It goes on while the tree is paused, for menus.


class OwnStream:
	extends AudioStream

	var playback: AudioStreamPlayback

	func _instantiate_playback() -> AudioStreamPlayback:
		return playback

	func _get_length() -> float:
		return 0.0


var playback: AudioStreamPlayback


func _init(given: AudioStreamPlayback, to: StringName) -> void:
	var own := OwnStream.new()
	own.playback = given
	playback = given
	stream = own
	bus = to
	playback_type = AudioServer.PLAYBACK_TYPE_STREAM
	process_mode = PROCESS_MODE_ALWAYS


func _ready() -> void:
	play()

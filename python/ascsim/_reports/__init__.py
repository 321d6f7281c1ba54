"""What a launch gives back: its report, its profile, a watched value and a trace."""

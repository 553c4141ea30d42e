import Atomix

abstract type Backend end
abstract type GPU <: Backend end
struct CPU <: Backend end

# A toolchain for clang-cl on Debian, with Wine's headers and libraries in place of Microsoft's.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_LINKER lld-link)
set(CMAKE_AR llvm-lib)
set(CMAKE_RC_COMPILER llvm-rc)
set(CMAKE_C_COMPILER_TARGET x86_64-pc-windows-msvc)
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
set(CMAKE_BUILD_TYPE Release CACHE STRING "")

set(headers /usr/include/wine/wine)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${headers}/msvcrt ${headers}/windows)
# Wine's winnt.h defines a function that Clang has built in, so it gets another name.
add_compile_options(-D_UCRT /GS- -D_InterlockedCompareExchange128=wine_exchange_128)

set(libraries /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(CMAKE_C_STANDARD_LIBRARIES "${libraries}/libucrtbase.a ${libraries}/libkernel32.a \
${libraries}/libntdll.a ${libraries}/libwinecrt0.a" CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no /noentry")

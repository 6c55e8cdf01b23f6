#pragma once

#include "io/staged_file.hpp"
#include "ruleveil/database.hpp"

namespace ruleveil {

// Call this before MPI starts. Otherwise HDF5 cleans up when MPI ends, and crashes on a file whose writing failed.
void start_hdf5();

// Each rank reads an even share of the rows. Collective.
Database read_hdf5(const Communicator& ranks, const std::string& path);

// Reads several HDF5 files as one database. Collective.
Database read_hdf5_files(const Communicator& ranks, const std::vector<std::string>& paths);

// All ranks write their partitions into the one file. Items that no row holds are left out. Collective.
void write_hdf5(const Communicator& ranks, StagedFile& file, const Database& database);

}  // namespace ruleveil
